<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>com.example</groupId>
  <artifactId>spool-connector</artifactId>
  <version>1.0</version>
  <description>A sink of your own, as a jar that the weir command finds.</description>

  <properties>
    <weir.version>0.1.0-SNAPSHOT</weir.version>
    <maven.compiler.release>25</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.weir</groupId>
        <artifactId>weir-bom</artifactId>
        <version>${weir.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <!-- The weir command has both already. The toolkit is optional: this sink uses two helpers. -->
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-toolkit</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.weir</groupId>
      <artifactId>weir-format-json</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>spool-connector</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
        <configuration>
          <!-- Generates the builder, the factory and the service entry. -->
          <annotationProcessorPaths>
            <path>
              <groupId>dev.weir</groupId>
              <artifactId>weir-processor</artifactId>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- -Dweir.repository=URL, unless Weir is installed or in a repository that Maven knows. -->
    <profile>
      <id>weir-repository</id>
      <activation>
        <property>
          <name>weir.repository</name>
        </property>
      </activation>
      <repositories>
        <repository>
          <id>weir</id>
          <url>${weir.repository}</url>
        </repository>
      </repositories>
    </profile>
  </profiles>
</project>
