package net.minecraft.util;

public final class Mth {
    public static final float DEG_TO_RAD = (float) (Math.PI / 180.0);

    private Mth() {}

    public static float sin(float a) {
        return (float) Math.sin(a);
    }

    public static float cos(float a) {
        return (float) Math.cos(a);
    }

    public static float sqrt(float a) {
        return (float) Math.sqrt(a);
    }

    public static float abs(float a) {
        return Math.abs(a);
    }

    public static float lerp(float share, float from, float to) {
        return from + (to - from) * share;
    }
}
