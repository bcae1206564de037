package dev.tensormark.measure.turns;

import dev.tensormark.agent.Message;
import dev.tensormark.agent.Wire;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;

/** The loopback port to which our agent connects from a side's JVMs. */
public final class AgentServer implements Closeable {
    /** Any process of this machine can connect, so nothing but messages is read. */
    private static final ObjectInputFilter ONLY_MESSAGES = ObjectInputFilter.Config.createFilter(
            "maxdepth=10;dev.tensormark.agent.Message$*;java.lang.*;java.time.*;java.util.ArrayList;java.util.TreeMap;java.util.AbstractMap$SimpleEntry;!*");

    private final ServerSocket socket = new ServerSocket(0, 2, InetAddress.getLoopbackAddress());

    /** Hands on each JVM that connects, and its messages, until the server is closed. */
    public AgentServer(Consumer<Wire> connections, Consumer<Message> messages) throws IOException {
        Thread acceptor = new Thread(() -> accept(connections, messages), "agent-accept");
        acceptor.setDaemon(true);
        acceptor.start();
    }

    /** As the agent's main classes take it. */
    public String port() {
        return String.valueOf(socket.getLocalPort());
    }

    private void accept(Consumer<Wire> connections, Consumer<Message> messages) {
        try {
            while (true) {
                Wire wire = new Wire(socket.accept());
                connections.accept(wire);
                wire.listen(AgentServer::readingOnlyMessages, messages, () -> IOUtils.closeQuietly(wire));
            }
        } catch (IOException closed) {
            close();
        }
    }

    private static ObjectInputStream readingOnlyMessages(InputStream socket) throws IOException {
        ObjectInputStream in = new ObjectInputStream(socket);
        in.setObjectInputFilter(ONLY_MESSAGES);
        return in;
    }

    @Override
    public void close() {
        IOUtils.closeQuietly(socket);
    }
}
