package dev.tensormark.cli;

import dev.tensormark.common.Scratch;
import dev.tensormark.gate.Terms;
import dev.tensormark.plan.Profile;
import dev.tensormark.plan.ProfileReader;
import dev.tensormark.project.FileAtRef;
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
        List<GateRule> proposed = new ArrayList<>();
        Profile judging = Profile.NONE;
        if (profile != null) {
            Optional<Path> own = ProfileReader.filesFor(profile).stream()
                    .filter(Files::isRegularFile)
                    .findFirst();
            Optional<Profile> earlier = baseRef == null ? Optional.empty() : beforeTheChange(profile, own, baseRef);
            judging = earlier.orElseGet(() -> ProfileReader.read(profile));
            if (earlier.isPresent()) {
                own.ifPresent(
                        edited -> proposed.addAll(ProfileReader.read(profile).gate()));
                warnings.add(
                        "This change edits the profile " + profile
                                + ". It was judged by the base's version, and by its own thresholds and budgets where they are stricter.");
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

    /** The base's version of a profile, if it has one and the working tree's is another or gone. */
    private static Optional<Profile> beforeTheChange(String profile, Optional<Path> own, String baseRef)
            throws IOException {
        try (Scratch scratch = new Scratch()) {
            for (Path file : ProfileReader.filesFor(profile)) {
                Optional<Path> saved = FileAtRef.save(baseRef, file, scratch.path());
                if (saved.isPresent()) {
                    return own.isPresent() && Files.mismatch(own.get(), saved.get()) < 0
                            ? Optional.empty()
                            : Optional.of(ProfileReader.read(saved.get(), baseRef + ":" + profile));
                }
            }
            return Optional.empty();
        }
    }
}
