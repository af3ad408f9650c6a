<!-- A drone's weapon. No map has its class, so players never find one. -->
<Actor extends="base:weapons/weapon">
  <Weapon interval="600ms" sounds="sound/weapons/plasma/hyprbf1a.wav" muzzle="24"/>
  <Launcher projectile="bolt"/>
</Actor>
