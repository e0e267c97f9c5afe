// japicmp takes Program's default for Procedure's one method to be a new abstract method. It is none:
// Program is a @FunctionalInterface, so the compiler holds it to the one abstract method that it had.
def program = jApiClasses.find { it.fullyQualifiedName == 'dev.lockstep.harness.Program' }
if (program != null) {
    program.compatibilityChanges.removeIf { it.type.name() == 'METHOD_ABSTRACT_ADDED_IN_IMPLEMENTED_INTERFACE' }
    program.methods.find { it.name == 'runWithoutResult' }?.compatibilityChanges?.clear()
}
return jApiClasses
