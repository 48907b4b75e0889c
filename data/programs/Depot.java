package depot;

import java.io.FileOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;

/** Three workers wait for locks, a slow server and a disk, while a second pool has no work. */
public class Depot {
    static final class Shelf {}

    static final Shelf shelf = new Shelf();
    static final ReentrantLock till = new ReentrantLock();
    static volatile long sink;

    static void weigh() {
        long hash = 1;
        for (int i = 1; i < 4_000_000; i++)
            hash = hash * 31 + hash % i;
        sink = hash;
    }

    static void pick() throws InterruptedException {
        synchronized (shelf) {
            Thread.sleep(40);
        }
    }

    static void charge() throws InterruptedException {
        till.lock();
        try {
            Thread.sleep(50);
        } finally {
            till.unlock();
        }
    }

    static void askCourier(int port) throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getInputStream().read();
        }
    }

    static void printLabel() throws IOException {
        try (FileOutputStream out = new FileOutputStream("labels.txt")) {
            out.write(new byte[1 << 16]);
            out.getChannel().force(true);
        }
    }

    static void serve(ServerSocket server) {
        while (true) {
            try (Socket socket = server.accept()) {
                Thread.sleep(20);
                socket.getOutputStream().write(1);
            } catch (IOException | InterruptedException stopped) {
                return;
            }
        }
    }

    public static void main(String[] arguments) throws Exception {
        ServerSocket server = new ServerSocket(0, 8, InetAddress.getLoopbackAddress());
        new Thread(() -> serve(server), "courier").start();
        ThreadPoolExecutor spare = (ThreadPoolExecutor) Executors.newFixedThreadPool(8);
        spare.prestartAllCoreThreads();
        ExecutorService workers = Executors.newFixedThreadPool(3);
        for (int order = 0; order < 18; order++) {
            workers.submit(() -> {
                weigh();
                pick();
                charge();
                askCourier(server.getLocalPort());
                printLabel();
                return null;
            });
        }
        workers.shutdown();
        workers.awaitTermination(1, TimeUnit.MINUTES);
        spare.shutdown();
        server.close();
        System.gc();
    }
}
