<Actor extends="pickups/pickup" classname="ammo_shells item_shells">
  <MeshRenderComponent Mesh="models/powerups/ammo/shotgunam.md3"/>
  <Pickup title="Shells" icon="icons/icona_shotgun" wait="40s" sound="sound/misc/am_pkup.wav"/>
  <GivesAmmo ammo="shells" amount="10"/>
</Actor>
