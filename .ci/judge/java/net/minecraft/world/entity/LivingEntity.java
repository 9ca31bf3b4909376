package net.minecraft.world.entity;

import net.minecraft.world.phys.Vec3;

/** One that stands at the origin, unhurt. */
public class LivingEntity {
    public float yBodyRot, health;
    public int hurtTime;

    public int getId() {
        return 1;
    }

    public double getX() {
        return 0;
    }

    public double getY() {
        return 0;
    }

    public double getZ() {
        return 0;
    }

    public Vec3 getDeltaMovement() {
        return new Vec3();
    }

    public boolean onGround() {
        return true;
    }

    public float getHealth() {
        return health;
    }
}
