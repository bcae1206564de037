package dev.tensormark.serve.picture;

/**
 * The rectangle of a model's input that a picture fills, in the input's pixels. It maps a detector's boxes back to the picture.
 *
 * @param pictureWidth of the upright picture before it was resized; {@code pictureHeight} too
 */
public record Fit(int left, int top, int width, int height, int pictureWidth, int pictureHeight) {
    /** @param letterbox whether the picture keeps its proportions, in the middle of the input */
    static Fit of(int pictureWidth, int pictureHeight, int inputWidth, int inputHeight, boolean letterbox) {
        double factor = Math.min((double) inputWidth / pictureWidth, (double) inputHeight / pictureHeight);
        int width = letterbox ? (int) Math.max(1, Math.rint(factor * pictureWidth)) : inputWidth;
        int height = letterbox ? (int) Math.max(1, Math.rint(factor * pictureHeight)) : inputHeight;
        return new Fit(
                (inputWidth - width) / 2, (inputHeight - height) / 2, width, height, pictureWidth, pictureHeight);
    }

    public double pictureX(double inputX) {
        return (inputX - left) * pictureWidth / width;
    }

    public double pictureY(double inputY) {
        return (inputY - top) * pictureHeight / height;
    }
}
