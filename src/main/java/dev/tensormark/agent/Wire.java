package dev.tensormark.agent;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.function.Consumer;

/** Messages over a loopback socket. */
public final class Wire implements Closeable {
    private static final int MESSAGES_TO_A_RESET = 200;

    private final Socket socket;
    private final ObjectOutputStream out;
    private int sent;

    /** Opens the stream that messages are read from. */
    public interface Opener {
        ObjectInputStream open(InputStream in) throws IOException;
    }

    public Wire(Socket socket) throws IOException {
        this.socket = socket;
        socket.setTcpNoDelay(true);
        out = new ObjectOutputStream(new BufferedOutputStream(socket.getOutputStream()));
    }

    static Wire connect(String port) throws IOException {
        return new Wire(new Socket(InetAddress.getLoopbackAddress(), Integer.parseInt(port)));
    }

    /** Any thread may call it. */
    public synchronized void send(Message message) throws IOException {
        // Without a reset the streams at both ends hold on to every message, and after one they describe each class
        // anew.
        if (sent++ % MESSAGES_TO_A_RESET == 0) {
            out.reset();
        }
        out.writeObject(message);
        out.flush();
    }

    /** Hands each message to {@code listener} on a thread of its own, and runs {@code atEnd} when either end closes. */
    public void listen(Opener opener, Consumer<Message> listener, Runnable atEnd) {
        Thread reader = new Thread(
                () -> {
                    try {
                        ObjectInputStream in = opener.open(new BufferedInputStream(socket.getInputStream()));
                        while (true) {
                            listener.accept((Message) in.readObject());
                        }
                    } catch (IOException | ClassNotFoundException closed) {
                        atEnd.run();
                    }
                },
                "lockstep-wire");
        reader.setDaemon(true);
        reader.start();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
