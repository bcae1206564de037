package dev.tensormark.cli;

import dev.tensormark.common.Quantities;
import java.time.Duration;
import picocli.CommandLine.ITypeConverter;

/** Reads the values of options that have a unit. */
public final class Converters {
    /** Picocli does not tell a converter which option it reads, so a message has this in place of the name until it is printed. */
    static final String OPTION = "<option>";

    private Converters() {}

    /** The default for every {@code Duration}. */
    static Duration duration(String text) {
        return Quantities.duration(OPTION, text);
    }

    static final class DurationOrZero implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            return Quantities.durationOrZero(OPTION, text);
        }
    }

    public static final class ExactDuration implements ITypeConverter<Duration> {
        @Override
        public Duration convert(String text) {
            return Quantities.exactDuration(OPTION, text);
        }
    }

    /** 0.05 for {@code 5%}. */
    public static final class Percentage implements ITypeConverter<Double> {
        @Override
        public Double convert(String text) {
            return Quantities.threshold(OPTION, text);
        }
    }
}
