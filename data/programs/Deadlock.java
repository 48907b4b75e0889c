import java.util.concurrent.CountDownLatch;

/** Two threads take two locks in opposite orders, and wait for each other for ever. */
public class Deadlock {
    static final CountDownLatch bothHoldOne = new CountDownLatch(2);

    static void transfer(Object from, Object to) {
        synchronized (from) {
            bothHoldOne.countDown();
            while (bothHoldOne.getCount() > 0) {
                Thread.yield();
            }
            synchronized (to) {
                System.out.println("transferred");
            }
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        Object savings = new Object(), current = new Object();
        new Thread(() -> transfer(savings, current), "withdraw").start();
        new Thread(() -> transfer(current, savings), "deposit").start();
        Thread.sleep(60_000);
    }
}
