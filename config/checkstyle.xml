<?xml version="1.0"?>
<!DOCTYPE module PUBLIC "-//Checkstyle//DTD Checkstyle Configuration 1.3//EN"
    "https://checkstyle.org/dtds/configuration_1_3.dtd">
<module name="Checker">
  <property name="charset" value="UTF-8"/>
  <module name="FileLength">
    <property name="max" value="400"/>
  </module>
  <module name="RegexpSingleline">
    <property name="id" value="namesTheStore"/>
    <property name="format" value="dev[./]lockstep[./]sessions"/>
    <property name="message" value="Only the scenarios, the jcstress tests, the benchmarks and the mutations may name the store."/>
  </module>
  <!-- The harness has to show that an actor's sleep is virtual. -->
  <module name="SuppressionSingleFilter">
    <property name="files" value="harness[\\/]fixtures[\\/]Naps\.java$"/>
    <property name="message" value="^Order events"/>
  </module>
  <module name="SuppressionSingleFilter">
    <property name="id" value="namesTheStore"/>
    <property name="files" value="[/\\](impl|scenarios|jcstress|bench)[/\\]src[/\\]"/>
  </module>
  <module name="TreeWalker">
    <module name="AvoidStarImport"/>
    <module name="UnusedImports"/>
    <module name="UnusedLocalVariable"/>
    <module name="NeedBraces"/>
    <module name="EmptyCatchBlock"/>
    <module name="EqualsHashCode"/>
    <module name="FallThrough"/>
    <module name="StringLiteralEquality"/>
    <module name="SimplifyBooleanExpression"/>
    <module name="OneTopLevelClass"/>
    <module name="MethodLength">
      <property name="max" value="80"/>
    </module>
    <module name="TypeName">
      <property name="format" value="^(?!.*(Utils?|Manager)$)[A-Z][a-zA-Z0-9]*$"/>
    </module>
    <module name="RegexpSinglelineJava">
      <property name="format" value="Thread\.sleep|@Disabled\b"/>
      <property name="ignoreComments" value="true"/>
      <property name="message" value="Order events with the harness, and fix a test instead of disabling it."/>
    </module>
  </module>
</module>
