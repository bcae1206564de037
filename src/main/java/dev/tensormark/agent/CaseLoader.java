package dev.tensormark.agent;

import java.io.File;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Collections;
import java.util.Enumeration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Loads a side's classes anew for one traced case, so that its static initializers and caches run as they would in a JVM of its own. */
public final class CaseLoader extends URLClassLoader {
    /** JMH's own classes, as against benchmarks in its packages. All cases share them. */
    public static final Pattern JMH =
            Pattern.compile("org.openjdk.jmh.(runner|infra|results|util|profile|annotations)[./].*");

    /** The kind under which {@link Probes#SEEN} has a class that was loaded, or looked for in vain. */
    public static final String CLASS = "CLASS";

    static {
        registerAsParallelCapable();
    }

    CaseLoader() throws MalformedURLException {
        super(new URL[0]);
        for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
            addURL(new File(entry).toURI().toURL());
        }
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        synchronized (getClassLoadingLock(name)) {
            Class<?> loaded = findLoadedClass(name);
            if (loaded != null) {
                return loaded;
            }
            try {
                return (JMH.matcher(name).matches() ? getParent() : getParent().getParent()).loadClass(name);
            } catch (ClassNotFoundException notOfTheJdk) {
                Probes.see(CLASS, name.replace('.', '/'), "");
                return findClass(name);
            }
        }
    }

    /** The parent has the same class path, so each resource would be found twice. */
    @Override
    public @Nullable URL findResource(String name) {
        return null;
    }

    @Override
    public Enumeration<URL> findResources(String name) {
        return Collections.emptyEnumeration();
    }
}
