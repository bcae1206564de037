package dev.tensormark.workload.dataset;

import dev.tensormark.common.BadInputException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.dictionary.DictionaryProvider;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.Field;
import org.jspecify.annotations.Nullable;

/**
 * Some rows, column by column. It and everything made from it are valid only during the function that is given it. The
 * vectors that come from the dataset lie on a read-only file: writing to them ends the JVM.
 */
public final class Batch {
    /** Kept beside the vectors, which rename the children of a nested column. */
    private final List<Field> fields;

    private final List<FieldVector> vectors;
    private final Scope scope;
    private final DictionaryProvider dictionaries;

    private Batch(List<Field> fields, List<FieldVector> vectors, Scope scope, DictionaryProvider dictionaries) {
        this.fields = fields;
        this.vectors = vectors;
        this.scope = scope;
        this.dictionaries = dictionaries;
    }

    /** For columns that have no dictionary. */
    static Batch empty(List<Field> fields, Scope scope) {
        return empty(fields, scope, new DictionaryProvider.MapDictionaryProvider());
    }

    static Batch empty(List<Field> fields, Scope scope, DictionaryProvider dictionaries) {
        List<FieldVector> vectors = new ArrayList<>(fields.size());
        fields.forEach(field -> vectors.add(scope.own(field.createVector(Scope.allocator()))));
        return new Batch(fields, vectors, scope, dictionaries);
    }

    public int rows() {
        return vectors.isEmpty() ? 0 : vectors.get(0).getValueCount();
    }

    public List<Field> fields() {
        return Collections.unmodifiableList(fields);
    }

    public FieldVector column(String name) {
        return vectors.get(Columns.indexOf(fields, name));
    }

    /** A text column's values. */
    public @Nullable String[] strings(String name) {
        if (!isText(name)) {
            throw new BadInputException("The column '" + name + "' holds " + valueType(name) + ", not text.");
        }
        return Cells.strings(column(name), dictionaries);
    }

    /** Only these columns, in this order. */
    public Batch select(String... names) {
        List<Field> chosenFields = new ArrayList<>(names.length);
        List<FieldVector> chosenVectors = new ArrayList<>(names.length);
        for (String name : names) {
            int index = Columns.indexOf(fields, name);
            chosenFields.add(fields.get(index));
            chosenVectors.add(vectors.get(index));
        }
        return of(chosenFields, chosenVectors);
    }

    public Batch without(String name) {
        int index = Columns.indexOf(fields, name);
        return of(Columns.without(fields, index), Columns.without(vectors, index));
    }

    /** With this column in place of the one with its name, or else at the end. */
    public Batch with(FieldVector column) {
        int index = Columns.placeFor(fields, column.getName());
        return of(Columns.with(fields, index, column.getField()), Columns.with(vectors, index, column));
    }

    /** An empty vector to fill and pass to {@link #with}. It is closed with the batch. */
    public FieldVector newColumn(Field field) {
        return own(field.createVector(Scope.allocator()));
    }

    /** Closes the resource with the batch. */
    public <T extends AutoCloseable> T own(T resource) {
        return scope.own(resource);
    }

    Batch of(List<Field> otherFields, List<FieldVector> otherVectors) {
        return new Batch(otherFields, otherVectors, scope, dictionaries);
    }

    List<FieldVector> vectors() {
        return vectors;
    }

    DictionaryProvider dictionaries() {
        return dictionaries;
    }

    boolean isText(String name) {
        return Columns.isText(valueType(name));
    }

    private ArrowType valueType(String name) {
        Field field = fields.get(Columns.indexOf(fields, name));
        return field.getDictionary() == null
                ? field.getType()
                : dictionaries.lookup(field.getDictionary().getId()).getVectorType();
    }
}
