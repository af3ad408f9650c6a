<Actor extends="base:weapons/weapon">
  <MeshRenderComponent Mesh="models/weapons2/lightning/lightning.md3" Color="#ffb060"/>
  <Pickup title="Gravity gun"/>
  <Weapon slot="1" interval="500ms" cost="0" ammo_given="0" loadout="true" droppable="false" crosshair="circle"
    sounds="sound/weapons/plasma/hyprbf1a.wav" flash="base:effects/rocket_launcher_flash"
    kill_message="{attacker} flattened {victim}"/>
  <GravityGun beam="beam"/>
</Actor>
