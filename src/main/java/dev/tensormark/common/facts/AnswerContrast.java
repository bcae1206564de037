package dev.tensormark.common.facts;

import java.util.List;
import java.util.Map;

/** For a {@link Preflight} whose cases can give different answers, which a comparison of their speed should mention. */
public interface AnswerContrast {
    /** Sentences on how the answers of two cases differ. It may run both. */
    List<String> contrast(Map<String, String> base, Map<String, String> next);
}
