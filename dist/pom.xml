<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.lockstep</groupId>
    <artifactId>lockstep</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>lockstep-dist</artifactId>
  <packaging>pom</packaging>
  <description>Packs the three commands and a Java runtime into one archive.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <runtime>${project.build.directory}/runtime</runtime>
    <!-- The matrix compiles a project and runs its tests on this runtime, so it has javac and all of Java SE.
         scripts/sessions calls the jar tool. -->
    <runtime.modules>java.se,jdk.charsets,jdk.compiler,jdk.crypto.ec,jdk.jartool,jdk.management,jdk.unsupported,jdk.zipfs</runtime.modules>
  </properties>

  <!-- These put the commands' jars earlier in the build. -->
  <dependencies>
    <dependency>
      <groupId>dev.lockstep</groupId>
      <artifactId>lockstep-harness</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.lockstep</groupId>
      <artifactId>lockstep-fault-matrix</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.lockstep</groupId>
      <artifactId>lockstep-sessions</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- The three lie side by side here, and no code joins them. -->
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <executions>
          <execution>
            <id>libraries-stay-apart</id>
            <phase>none</phase>
          </execution>
        </executions>
      </plugin>
      <!-- jlink refuses a directory that exists. -->
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <executions>
          <execution>
            <id>forget-runtime</id>
            <phase>initialize</phase>
            <goals>
              <goal>clean</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <configuration>
          <executable>${runtime}/bin/java</executable>
        </configuration>
        <executions>
          <execution>
            <id>link-runtime</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${java.home}/bin/jlink</executable>
              <commandlineArgs>--add-modules ${runtime.modules} --no-header-files --no-man-pages --output "${runtime}"</commandlineArgs>
            </configuration>
          </execution>
          <!-- A JDK comes with its core classes parsed, for a quick start. A linked runtime does not. -->
          <execution>
            <id>share-classes</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <commandlineArgs>-Xshare:dump -Xlog:disable</commandlineArgs>
            </configuration>
          </execution>
          <execution>
            <id>complete-lockstep</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <commandlineArgs>-jar "${lockstep.home}/stress/harness/target/lockstep.jar" generate-completion</commandlineArgs>
              <outputFile>${project.build.directory}/completions/lockstep</outputFile>
            </configuration>
          </execution>
          <execution>
            <id>complete-fault-matrix</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <commandlineArgs>-jar "${lockstep.home}/fault-matrix/target/fault-matrix.jar" generate-completion</commandlineArgs>
              <outputFile>${project.build.directory}/completions/fault-matrix</outputFile>
            </configuration>
          </execution>
          <execution>
            <id>complete-sessions</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <commandlineArgs>-jar "${lockstep.home}/impl/target/sessions.jar" generate-completion</commandlineArgs>
              <outputFile>${project.build.directory}/completions/sessions</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <version>3.7.1</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>
                <descriptor>archive.xml</descriptor>
              </descriptors>
              <finalName>lockstep-${project.version}-${os.name}-${os.arch}</finalName>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
              <tarLongFileMode>posix</tarLongFileMode>
              <overrideUid>0</overrideUid>
              <overrideGid>0</overrideGid>
              <overrideUserName>root</overrideUserName>
              <overrideGroupName>root</overrideGroupName>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
