<Actor extends="base:weapons/weapon">
  <MeshRenderComponent Mesh="models/weapons2/grenadel/grenadel.md3" Color="#a0ffa0"/>
  <Pickup title="Sentry kit" wait="30s" spots="weapon_grenadelauncher, weapon_plasmagun" share="0.5"/>
  <Weapon slot="0" interval="1s" ammo_given="1" muzzle="0"
    sounds="sound/weapons/grenade/grenlf1a.wav"/>
  <Launcher projectile="turret" lift="0.3"/>
</Actor>
