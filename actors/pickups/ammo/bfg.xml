<Actor extends="pickups/pickup" classname="ammo_bfg">
  <MeshRenderComponent Mesh="models/powerups/ammo/bfgam.md3"/>
  <Pickup title="BFG cells" icon="icons/icona_bfg" wait="40s" sound="sound/misc/am_pkup.wav"/>
  <GivesAmmo ammo="bfg" amount="15"/>
</Actor>
