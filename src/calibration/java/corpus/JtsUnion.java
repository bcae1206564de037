package corpus;

import java.util.List;
import java.util.stream.IntStream;
import org.locationtech.jts.geom.Coordinate;
import org.locationtech.jts.geom.Geometry;
import org.locationtech.jts.geom.GeometryFactory;

/** Joins a row of overlapping discs into one polygon. */
public class JtsUnion extends Dialled {
    private List<Geometry> discs;

    @Override
    int prepare() {
        GeometryFactory factory = new GeometryFactory();
        discs = IntStream.range(0, 8)
                .mapToObj(i ->
                        factory.createPoint(new Coordinate(i, 0.3 * (i % 3))).buffer(0.9))
                .toList();
        return 1;
    }

    @Override
    int work() {
        Geometry all = discs.get(0);
        for (int i = 1; i < discs.size(); i++) {
            all = all.union(discs.get(i));
        }
        return all.getNumGeometries();
    }

    @Override
    int editedWork() {
        Geometry all = null;
        for (Geometry disc : discs) {
            all = all == null ? disc : all.union(disc);
        }
        return all.getNumGeometries();
    }
}
