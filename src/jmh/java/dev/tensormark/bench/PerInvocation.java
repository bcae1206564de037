package dev.tensormark.bench;

import java.lang.annotation.ElementType;
import java.lang.annotation.Target;

/** Says why a fixture method needs {@code Level.Invocation}, which distorts the timing of short calls. */
@Target(ElementType.METHOD)
@interface PerInvocation {
    String value();
}
