<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.lockstep</groupId>
    <artifactId>lockstep</artifactId>
    <version>0.1.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>

  <artifactId>lockstep-gate</artifactId>
  <description>Gives the gate its verdict, its summary and its page.</description>

  <properties>
    <maven.install.skip>true</maven.install.skip>
    <lockstep.shard/>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.lockstep</groupId>
      <artifactId>lockstep-report</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>stress</id>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>verdict</id>
                <phase>integration-test</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <arguments>
                    <argument>-XX:TieredStopAtLevel=1</argument>
                    <argument>-classpath</argument>
                    <classpath/>
                    <argument>dev.lockstep.gate.Gate</argument>
                    <argument>${lockstep.home}</argument>
                    <argument>${lockstep.reports}</argument>
                    <argument>--shard=${lockstep.shard}</argument>
                  </arguments>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-enforcer-plugin</artifactId>
            <executions>
              <execution>
                <id>require-a-pass</id>
                <phase>verify</phase>
                <goals>
                  <goal>enforce</goal>
                </goals>
                <configuration>
                  <skip>false</skip>
                  <fail>true</fail>
                  <rules>
                    <requireFilesExist>
                      <message>The gate failed: see its summary above, and ${lockstep.reports}/index.html</message>
                      <files>
                        <file>${lockstep.reports}/gate-passed</file>
                      </files>
                    </requireFilesExist>
                  </rules>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
