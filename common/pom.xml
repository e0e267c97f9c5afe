<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.lockstep</groupId>
    <artifactId>lockstep</artifactId>
    <version>0.1.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>

  <artifactId>lockstep-common</artifactId>
  <description>Plumbing that the harness, the matrix and the report share. Not a public API.</description>

  <dependencies>
    <!-- Only the two commands read TOML, and each brings the parser. -->
    <dependency>
      <groupId>com.fasterxml.jackson.dataformat</groupId>
      <artifactId>jackson-dataformat-toml</artifactId>
      <optional>true</optional>
    </dependency>
  </dependencies>
</project>
