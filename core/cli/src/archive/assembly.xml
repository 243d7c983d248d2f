<?xml version="1.0" encoding="UTF-8"?>
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://maven.apache.org/ASSEMBLY/2.2.0 https://maven.apache.org/xsd/assembly-2.2.0.xsd">
  <id>archive</id>
  <formats>
    <format>tar.gz</format>
  </formats>

  <files>
    <file>
      <source>src/archive/weir</source>
      <outputDirectory>bin</outputDirectory>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>target/THIRD-PARTY.txt</source>
      <fileMode>0644</fileMode>
    </file>
  </files>

  <fileSets>
    <fileSet>
      <directory>../../scripts/lib</directory>
      <outputDirectory>libexec</outputDirectory>
      <includes>
        <include>jdk.sh</include>
        <include>launch.sh</include>
      </includes>
      <fileMode>0644</fileMode>
    </fileSet>
    <fileSet>
      <directory>../..</directory>
      <outputDirectory>.</outputDirectory>
      <includes>
        <include>LICENSE</include>
        <include>README.md</include>
        <include>CHANGELOG.md</include>
        <include>CONTRIBUTING.md</include>
        <include>docs/**</include>
        <include>deploy/**/*.yaml</include>
        <include>deploy/monitoring/**</include>
        <include>examples/*/**</include>
      </includes>
      <!-- What needs a checkout, and what a build or a run has left. -->
      <excludes>
        <exclude>examples/pom.xml</exclude>
        <exclude>examples/src/**</exclude>
        <exclude>examples/data/**</exclude>
        <exclude>**/target/**</exclude>
        <exclude>**/weir-data/**</exclude>
        <exclude>**/*.db*</exclude>
      </excludes>
      <fileMode>0644</fileMode>
      <directoryMode>0755</directoryMode>
    </fileSet>
    <fileSet>
      <directory>src/archive</directory>
      <outputDirectory>plugins</outputDirectory>
      <excludes>
        <exclude>**/*</exclude>
      </excludes>
      <directoryMode>0755</directoryMode>
    </fileSet>
  </fileSets>

  <dependencySets>
    <dependencySet>
      <outputDirectory>lib</outputDirectory>
      <!-- With the group, since some artifacts are named just "common" or "annotations". -->
      <outputFileNameMapping>${artifact.groupId}.${artifact.artifactId}-${artifact.baseVersion}${dashClassifier?}.${artifact.extension}</outputFileNameMapping>
      <fileMode>0644</fileMode>
    </dependencySet>
  </dependencySets>
</assembly>
