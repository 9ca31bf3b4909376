package net.minecraft.client.model.geom.builders;

public record CubeDeformation(float x, float y, float z) {
    public CubeDeformation(float grow) {
        this(grow, grow, grow);
    }
}
