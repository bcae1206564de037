package dev.tensormark.cli;

import static java.util.Objects.requireNonNull;

import dev.tensormark.common.Scratch;
import dev.tensormark.gate.Terms;
import dev.tensormark.plan.Profile;
import dev.tensormark.plan.ProfileReader;
import dev.tensormark.project.Commit;
import dev.tensormark.result.GateRule;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a change is held to. The rules come from the base, so that a change cannot loosen its own.
 *
 * @param proposed the profile's rules as the change has them, if it edits the profile
 */
record GateRules(Profile profile, List<GateRule> proposed, Terms terms) {
    /** Without a ref for the base, the working tree's profile is the only one. */
    static GateRules of(
            @Nullable String profile, @Nullable String baseRef, Terms given, RepositorySettings.Proposal proposal)
            throws IOException {
        List<String> warnings = new ArrayList<>(given.warnings());
        warnings.addAll(proposal.warnings());
        Profile judging = Profile.NONE;
        List<GateRule> proposed = new ArrayList<>();
        if (profile != null) {
            try (Scratch scratch = new Scratch()) {
                Optional<Path> ofTheBase = Optional.empty();
                Optional<Path> own = Optional.empty();
                for (Path file : baseRef == null ? List.<Path>of() : ProfileReader.filesFor(profile)) {
                    if (ofTheBase.isEmpty()) {
                        ofTheBase = Commit.save(requireNonNull(baseRef), file, scratch.path());
                    }
                    own = own.or(() -> Optional.of(file).filter(Files::isRegularFile));
                }
                if (ofTheBase.isEmpty() || (own.isPresent() && Files.mismatch(own.get(), ofTheBase.get()) < 0)) {
                    judging = ProfileReader.read(profile);
                } else {
                    judging = ProfileReader.read(ofTheBase.get(), baseRef + ":" + profile);
                    own.ifPresent(edited ->
                            proposed.addAll(ProfileReader.read(profile).gate()));
                    warnings.add(
                            "This change edits the profile " + profile
                                    + ". It was judged by the base's version, and by its own thresholds and budgets where they are stricter.");
                }
            }
        }
        if (proposal.profile() != null) {
            proposed.addAll(ProfileReader.read(proposal.profile()).gate());
        }
        return new GateRules(
                judging,
                proposed,
                new Terms(
                        given.threshold(),
                        given.rules(),
                        proposal.caseThresholds().stream()
                                .map(ThresholdOptions::rule)
                                .toList(),
                        given.metrics(),
                        given.accepted(),
                        warnings));
    }
}
