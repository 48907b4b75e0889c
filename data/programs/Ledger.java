package bank;

/** Two threads: the auditor computes, the printer allocates. */
public final class Ledger {
    private static long compound(long cents) {
        for (int day = 0; day < 3650; day++) {
            cents += cents / 9000;
        }
        return cents;
    }

    private static void audit() {
        long total = 0;
        for (int account = 0; account < 150_000; account++) {
            total += compound(10_000 + account);
        }
        System.out.println(total);
    }

    private static String statement(int account) {
        String text = "";
        for (int line = 0; line < 200; line++) {
            text = text.concat("payment ").concat(Integer.toString(account * line));
        }
        return text;
    }

    private static void printStatements() {
        long length = 0;
        for (int account = 0; account < 10_000; account++) {
            length += statement(account).length();
        }
        System.out.println(length);
    }

    public static void main(String[] args) {
        new Thread(Ledger::audit, "auditor").start();
        new Thread(Ledger::printStatements, "printer").start();
    }
}
