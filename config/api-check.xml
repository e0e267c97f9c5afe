<?xml version="1.0" encoding="UTF-8"?>
<!-- Compares the public API of two jars, old.jar and new.jar. scripts/check-api runs it for each library. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.lockstep</groupId>
  <artifactId>lockstep-api-check</artifactId>
  <version>0</version>
  <packaging>pom</packaging>

  <build>
    <directory>${report.directory}</directory>
    <plugins>
      <plugin>
        <groupId>com.github.siom79.japicmp</groupId>
        <artifactId>japicmp-maven-plugin</artifactId>
        <version>0.27.0</version>
        <configuration>
          <oldVersion>
            <file>
              <path>${old.jar}</path>
            </file>
          </oldVersion>
          <newVersion>
            <file>
              <path>${new.jar}</path>
            </file>
          </newVersion>
          <!-- A public class may build on an internal one. -->
          <oldClassPathDependencies>
            <dependency>
              <groupId>dev.lockstep</groupId>
              <artifactId>old</artifactId>
              <version>0</version>
              <scope>system</scope>
              <systemPath>${old.jar}</systemPath>
            </dependency>
          </oldClassPathDependencies>
          <newClassPathDependencies>
            <dependency>
              <groupId>dev.lockstep</groupId>
              <artifactId>new</artifactId>
              <version>0</version>
              <scope>system</scope>
              <systemPath>${new.jar}</systemPath>
            </dependency>
          </newClassPathDependencies>
          <parameter>
            <accessModifier>protected</accessModifier>
            <excludes>
              <exclude>*.internal</exclude>
            </excludes>
            <onlyModified>true</onlyModified>
            <postAnalysisScript>${project.basedir}/api-check.groovy</postAnalysisScript>
            <skipPomModules>false</skipPomModules>
            <breakBuildOnBinaryIncompatibleModifications>true</breakBuildOnBinaryIncompatibleModifications>
            <breakBuildOnSourceIncompatibleModifications>true</breakBuildOnSourceIncompatibleModifications>
            <ignoreMissingOldVersion>false</ignoreMissingOldVersion>
            <!-- Other projects' classes are not ours to compare. -->
            <ignoreMissingClassesByRegularExpressions>
              <ignoreMissingClassesByRegularExpression>(?!dev\.lockstep\.).*</ignoreMissingClassesByRegularExpression>
            </ignoreMissingClassesByRegularExpressions>
          </parameter>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
