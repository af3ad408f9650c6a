<Actor extends="base:weapons/weapon">
  <MeshRenderComponent Mesh="models/weapons2/plasma/plasma.md3"/>
  <Pickup title="Portal gun"/>
  <Weapon slot="0" interval="400ms" cost="0" ammo_given="0" loadout="true" droppable="false" crosshair="dot"
    sounds="sound/weapons/plasma/hyprbf1a.wav">
    <Mode action="alt_fire" cost="0" interval="400ms"/>
  </Weapon>
  <PortalGun first="orange_portal" second="blue_portal"/>
</Actor>
