<!-- The jars of one release of Nextflow, for .ci/wrappers. Name it with -Drelease. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>sixmascan</groupId>
  <artifactId>nextflow-jars</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <dependencyManagement>
    <dependencies>
      <!-- The strict parser of 25.04. Maven Central has only the first release of that series. -->
      <dependency>
        <groupId>io.nextflow</groupId>
        <artifactId>nf-lang</artifactId>
        <version>25.04.0</version>
      </dependency>
    </dependencies>
  </dependencyManagement>
  <dependencies>
    <dependency>
      <groupId>io.nextflow</groupId>
      <artifactId>nextflow</artifactId>
      <version>${release}</version>
      <exclusions>
        <!-- Maven Central lacks this library, and a local run does not use it. -->
        <exclusion>
          <groupId>io.seqera</groupId>
          <artifactId>lib-trace</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>
</project>
