<Actor extends="pickups/pickup" classname="ammo_grenades">
  <MeshRenderComponent Mesh="models/powerups/ammo/grenadeam.md3"/>
  <Pickup title="Grenades" icon="icons/icona_grenade" wait="40s" sound="sound/misc/am_pkup.wav"/>
  <GivesAmmo ammo="grenades" amount="5"/>
</Actor>
