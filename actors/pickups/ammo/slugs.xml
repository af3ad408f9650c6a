<Actor extends="pickups/pickup" classname="ammo_slugs">
  <MeshRenderComponent Mesh="models/powerups/ammo/railgunam.md3"/>
  <Pickup title="Slugs" icon="icons/icona_railgun" wait="40s" sound="sound/misc/am_pkup.wav"/>
  <GivesAmmo ammo="slugs" amount="10"/>
</Actor>
