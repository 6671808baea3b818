public class Move {
    private final Row row;
    private final int count;

    public Move(Row row, int count) {
        this.row = row;
        this.count = count;
    }

    public Row getRow() {
        return row;
    }

    public int getCount() {
        return count;
    }

    public String toString() {
        return count + " from " + row;
    }
}
