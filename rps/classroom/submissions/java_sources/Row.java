public enum Row { TOP, MIDDLE, BOTTOM }
