--!strict

-- The components and hooks that can make an actor fly once it is launched.
return { "Projectile", "MotionComponent", "RocketFire", "GrenadeFire", "PlasmaFire", "launched", "tick" }
