public interface Player {
    Move makeMove(int top, int middle, int bottom);

    default String getName() {
        return getClass().getSimpleName();
    }
}
