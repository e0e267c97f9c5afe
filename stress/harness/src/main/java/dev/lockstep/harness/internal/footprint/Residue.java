package dev.lockstep.harness.internal.footprint;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What each actor has changed that lasts. A file that it has made and removed again leaves nothing. */
final class Residue {
    private final Map<Integer, Share> byActor = new HashMap<>();

    private static final class Share {
        final Set<String> names = new HashSet<>();
        final List<Inode> files = new ArrayList<>();
        int made;
        long changesToOthers;
    }

    private Share of(int actor) {
        return byActor.computeIfAbsent(actor, unused -> new Share());
    }

    void made(int actor, Place place, Inode inode) {
        Share share = of(actor);
        inode.maker = actor;
        inode.madeAfter = share.made++;
        share.names.add(place.name().toString());
        share.files.add(inode);
    }

    /** A file's own bytes, attributes or names have changed. A directory's entries count with the files in them. */
    void changed(int actor, Inode inode) {
        if (inode.maker != actor || inode.isDirectory) {
            of(actor).changesToOthers += inode.maker == actor && inode.names.isEmpty() ? 0 : 1;
        }
    }

    boolean hasNamed(int actor, String name) {
        return of(actor).names.contains(name);
    }

    /** How many files the actor has made since this one, or the file's id if it is another's. */
    long ageOf(int actor, Inode inode) {
        return inode.maker == actor ? of(actor).made - inode.madeAfter : inode.id;
    }

    long digest(int actor) {
        Share share = of(actor);
        share.files.removeIf(file -> file.names.isEmpty());
        long digest = share.changesToOthers;
        for (Inode file : share.files) {
            long written = file.isDirectory ? 0 : file.versionBy.getOrDefault(actor, 0L);
            digest += Footprint.key(Footprint.key(file.id, written), file.names.hashCode());
        }
        return digest;
    }
}
