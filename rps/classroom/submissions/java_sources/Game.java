// Lets a student's main() play Nim. Lab reads the moves, so any Move works.
public class Game {
    private final Player[] players;
    private final int[] rows;

    public Game(Player first, Player second, int top, int middle, int bottom) {
        players = new Player[] {first, second};
        rows = new int[] {top, middle, bottom};
    }

    // Returns the winner. Moving illegally or taking the last tally loses.
    public Player playGame(boolean isShown) {
        for (int turn = 0; ; turn = 1 - turn) {
            Move move = players[turn].makeMove(rows[0], rows[1], rows[2]);
            if (isShown) System.out.println(move);
            int row = rps_lab.Lab.rowOf(move);
            int count = rps_lab.Lab.countOf(move);
            rows[row] -= count;
            if (count < 1 || rows[row] < 0 || rows[0] + rows[1] + rows[2] == 0) {
                return players[1 - turn];
            }
        }
    }
}
