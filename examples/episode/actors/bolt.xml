<Actor extends="base:projectiles/plasma">
  <Projectile speed="550" damage="10"/>
</Actor>
