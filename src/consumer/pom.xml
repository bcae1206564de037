<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.tensormark</groupId>
  <artifactId>tensormark-consumer</artifactId>
  <version>0.1.0</version>
  <description>A project that uses Tensormark as a library. Run mvn install in Tensormark first.</description>

  <properties>
    <maven.compiler.release>17</maven.compiler.release>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
  </properties>

  <dependencies>
    <!-- Enough for the meters and the gate. -->
    <dependency>
      <groupId>dev.tensormark</groupId>
      <artifactId>tensormark</artifactId>
      <version>0.1.0</version>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>5.14.2</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <testSourceDirectory>java</testSourceDirectory>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.14.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.5.4</version>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- What the inference engines need besides. -->
    <profile>
      <id>engines</id>
      <properties>
        <test>EnginesTest,ServiceTest</test>
      </properties>
      <dependencies>
        <dependency>
          <groupId>com.microsoft.onnxruntime</groupId>
          <artifactId>onnxruntime</artifactId>
          <version>1.28.0</version>
        </dependency>
        <!-- Counts the cores, and brings JNA, through which OpenVINO is called. -->
        <dependency>
          <groupId>com.github.oshi</groupId>
          <artifactId>oshi-core</artifactId>
          <version>6.9.3</version>
        </dependency>
        <!-- For ONNX's protobuf classes; it has no native code. -->
        <dependency>
          <groupId>org.nd4j</groupId>
          <artifactId>nd4j-api</artifactId>
          <version>1.0.0-M2.1</version>
          <exclusions>
            <exclusion>
              <groupId>*</groupId>
              <artifactId>*</artifactId>
            </exclusion>
          </exclusions>
        </dependency>
        <dependency>
          <groupId>org.nd4j</groupId>
          <artifactId>protobuf</artifactId>
          <version>1.0.0-M2.1</version>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <id>plain</id>
      <activation>
        <activeByDefault>true</activeByDefault>
      </activation>
      <properties>
        <test>MetersAndGateTest</test>
      </properties>
    </profile>
  </profiles>
</project>
