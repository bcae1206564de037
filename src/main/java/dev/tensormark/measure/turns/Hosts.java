package dev.tensormark.measure.turns;

import dev.tensormark.plan.Listed;
import dev.tensormark.project.Side;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** The hosts of a base and a new side. They start when they are needed, and again after a failure. Closing ends them. */
public final class Hosts implements AutoCloseable {
    public final Side base;
    public final Side next;
    private final ForkHost.Starter starter;
    private final List<ForkHost> running = new ArrayList<>();
    private List<List<Listed>> lists = List.of();

    public interface Attempt<T> {
        T on(ForkHost base, ForkHost next) throws SideFailure, IOException;
    }

    public Hosts(ForkHost.Starter starter, Side base, Side next) {
        this.starter = starter;
        this.base = base;
        this.next = next;
    }

    /** The benchmarks of the base and of the new side. */
    public List<List<Listed>> lists() throws SideFailure, IOException {
        if (running.isEmpty()) {
            running.add(starter.start(SideFailure.BASE, base));
            running.add(starter.start(SideFailure.NEW, next));
            lists = List.of(running.get(0).awaitList(), running.get(1).awaitList());
        }
        return lists;
    }

    public boolean areRunning() {
        return !running.isEmpty();
    }

    public <T> T attempt(OptionalLong deadline, Attempt<T> attempt) throws SideFailure, IOException {
        try {
            lists();
            running.forEach(host -> host.stopAt(deadline));
            return attempt.on(running.get(0), running.get(1));
        } catch (SideFailure failure) {
            // The other side is waiting for a turn, and this one is in an unknown state.
            close();
            throw failure;
        }
    }

    /** A file that both sides read from the user's folder, and that changed while they ran. */
    public Optional<Path> changedSharedFile() throws IOException {
        for (ForkHost host : running) {
            Optional<Path> changed = host.changedSharedFile();
            if (changed.isPresent()) {
                close();
                return changed;
            }
        }
        return Optional.empty();
    }

    @Override
    public void close() {
        running.forEach(ForkHost::close);
        running.clear();
    }
}
