package dev.tensormark.serve;

import dev.tensormark.common.BadInputException;
import dev.tensormark.common.Shape;
import dev.tensormark.common.Values;
import dev.tensormark.serve.engine.Engine;
import dev.tensormark.serve.graph.Tensor;
import dev.tensormark.serve.input.Input;
import dev.tensormark.serve.input.InputPlan;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The memory of a model's inputs, at their largest size, and the part of it that the next call reads. */
final class InputBuffers {
    private final InputPlan plan;
    private final Engine.Session session;
    private final List<Tensor> memory;
    private final Window[] windows;
    private int batch;
    private int length;

    /** The session reads this memory already. */
    InputBuffers(InputPlan plan, Engine.Session session, List<Tensor> memory) {
        this.plan = plan;
        this.session = session;
        this.memory = memory;
        windows = IntStream.range(0, memory.size())
                .mapToObj(index -> Window.of(plan.inputs().get(index).name(), memory.get(index), false))
                .toArray(Window[]::new);
        batch = plan.batch();
        length = plan.maxLength();
    }

    /** Those that the caller fills, so not those that carry state. */
    List<String> names() {
        return plan.inputs().stream()
                .filter(input -> !input.isCarried())
                .map(Input::name)
                .toList();
    }

    Window window(String name) {
        for (int index = 0; index < windows.length; index++) {
            if (windows[index].name().equals(name) && !plan.inputs().get(index).isCarried()) {
                return windows[index];
            }
        }
        throw new IllegalArgumentException(Values.unknown("input", name, names()));
    }

    /** What the next call reads. */
    List<Tensor> tensors() {
        return Stream.of(windows).map(Window::tensor).toList();
    }

    void checkFilled() {
        for (Window window : windows) {
            window.checkFilled();
        }
    }

    /** @throws BadInputException if the model cannot take this size */
    void resize(int newBatch, int newLength) {
        check("batch", newBatch, plan.batch(), Input::batch);
        check("length", newLength, plan.maxLength(), Input::length);
        fit(newBatch, newLength);
    }

    /** As {@link #resize}, but an axis that cannot vary keeps its size. */
    void fit(int newBatch, int newLength) {
        if (newBatch == batch && newLength == length) {
            return;
        }
        batch = newBatch;
        length = newLength;
        for (int index = 0; index < windows.length; index++) {
            Input input = plan.inputs().get(index);
            Tensor earlier = windows[index].tensor();
            Shape shape = input.shapeFor(batch, length);
            if (!shape.equals(earlier.shape())) {
                Tensor view = memory.get(index).view(0, shape);
                session.bindInput(index, view);
                session.releaseInput(index, earlier);
                windows[index] = Window.of(input.name(), view, false);
            }
            // The last call's values would lie in the wrong rows, and a mask's zeros would hide real tokens.
            double blank = plan.givesLengths(input) ? length : input.constant().orElse(0);
            windows[index].tensor().fill(() -> blank);
        }
    }

    private void check(String what, int size, int limit, Function<Input, Input.Axis> axis) {
        if (plan.inputs().stream().map(axis).noneMatch(Input.Axis::varies) && size != limit) {
            throw new BadInputException("The " + what + " is fixed at " + limit + ", not " + size
                    + ". It can vary if the model leaves it free and is opened with maxLength().");
        }
        if (size < 1 || size > limit) {
            throw new BadInputException(
                    "The " + what + " must be from 1 to the limit of " + limit + ", not " + size + ".");
        }
    }
}
