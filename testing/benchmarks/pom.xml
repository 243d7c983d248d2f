<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.weir</groupId>
    <artifactId>weir-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>weir-benchmarks</artifactId>
  <packaging>pom</packaging>
  <description>Weir and its peers, measured side by side.</description>

  <!-- A module for each contender, so that each has only its own jars on its class path. -->
  <modules>
    <module>harness</module>
    <module>weir</module>
    <module>stages</module>
    <module>changes</module>
    <module>connectors</module>
    <module>matrix</module>
  </modules>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-deploy-plugin</artifactId>
        <configuration>
          <skip>true</skip>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Large downloads that a plain build does without. CI and the benchmarks ask for them. -->
    <profile>
      <id>peers</id>
      <modules>
        <module>loop</module>
        <module>flink</module>
        <module>connect</module>
        <module>debezium</module>
      </modules>
    </profile>
  </profiles>
</project>
