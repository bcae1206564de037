package dev.tensormark.measure.turns;

import static java.util.Objects.requireNonNull;

import dev.tensormark.agent.Message;
import dev.tensormark.agent.Wire;
import dev.tensormark.common.Quantities;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.apache.commons.io.IOUtils;
import org.apache.commons.lang3.ObjectUtils;
import org.jspecify.annotations.Nullable;

/** The messages to and from one side's host and its fork. A wrong message or a long silence becomes a {@link SideFailure}. */
final class SideMessages implements AutoCloseable {
    private record HostDied() implements Message {}

    private final BlockingQueue<Message> received = new LinkedBlockingQueue<>();
    private final BlockingQueue<Wire> connections = new LinkedBlockingQueue<>();
    private final AgentServer server = new AgentServer(connections::add, received::add);
    private final Diagnosis diagnosis;

    private Duration patience;
    private Duration turn = Duration.ZERO;
    private OptionalLong deadline = OptionalLong.empty();
    private @Nullable Wire host;
    private @Nullable Wire fork;
    private Message.@Nullable ForkEnded ended;

    /** A side that is silent for longer than {@code patience} and its turn counts as hung. */
    SideMessages(Diagnosis diagnosis, Duration patience) throws IOException {
        this.diagnosis = diagnosis;
        this.patience = patience;
    }

    String port() {
        return server.port();
    }

    void setPatience(Duration patience) {
        this.patience = patience;
    }

    void stopAt(OptionalLong time) {
        deadline = time;
    }

    void hostDied() {
        received.add(new HostDied());
    }

    /** The host connects first, and after it one fork at a time. */
    Message.Benchmarks awaitHost() throws SideFailure {
        Message.Benchmarks list = expect(Message.Benchmarks.class);
        host = connections.poll();
        return list;
    }

    void startFork(Message.StartFork order) throws SideFailure {
        turn = Duration.ZERO;
        send(host, order);
    }

    void awaitFork() throws SideFailure {
        expect(Message.Ready.class);
        fork = connections.poll();
    }

    void startTurn(Message.TakeTurn order) throws SideFailure {
        turn = order.length;
        send(fork, order);
    }

    /** Waits for the fork's exit. One that takes longer than {@code grace} is killed, which is no failure after its last turn. */
    Message.ForkEnded awaitEnd(Duration grace, Runnable kill) throws SideFailure {
        Message inTime = poll(grace);
        if (inTime == null) {
            kill.run();
        }
        Message last = inTime == null ? next() : inTime;
        if (!(last instanceof Message.ForkEnded end) || (inTime != null && !end.failure.isEmpty())) {
            throw diagnosis.of(last);
        }
        IOUtils.closeQuietly(fork);
        return end;
    }

    /** The end of the latest fork, if one has ended since {@link #forgetEnd}. */
    Optional<Message.ForkEnded> ended() {
        return Optional.ofNullable(ended);
    }

    void forgetEnd() {
        ended = null;
    }

    <T extends Message> T expect(Class<T> kind) throws SideFailure {
        Message message = next();
        if (!kind.isInstance(message)) {
            throw diagnosis.of(message);
        }
        return kind.cast(message);
    }

    private Message next() throws SideFailure {
        Duration wait = patience.plus(turn);
        Duration left = deadline.isEmpty() ? wait : Duration.ofNanos(deadline.getAsLong() - System.nanoTime());
        Message message = left.isNegative() ? null : poll(ObjectUtils.min(wait, left));
        if (message == null && left.compareTo(wait) < 0) {
            throw new SideFailure(diagnosis.role(), "ran out of time.", SideFailure.Kind.OUT_OF_TIME);
        }
        if (message == null) {
            throw new SideFailure(
                    diagnosis.role(),
                    "did not answer for " + Quantities.format(patience)
                            + " and was killed. If it is just slow, raise --max-time.",
                    SideFailure.Kind.HUNG);
        }
        return message;
    }

    private @Nullable Message poll(Duration limit) {
        try {
            Message message = received.poll(limit.toMillis(), TimeUnit.MILLISECONDS);
            ended = message instanceof Message.ForkEnded end ? end : ended;
            return message;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return null;
        }
    }

    private void send(@Nullable Wire to, Message message) throws SideFailure {
        try {
            requireNonNull(to).send(message);
        } catch (IOException gone) {
            throw diagnosis.of(next());
        }
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(server, host, fork);
        connections.forEach(IOUtils::closeQuietly);
    }
}
