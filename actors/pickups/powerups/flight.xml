<Actor extends="pickups/pickup" classname="item_flight">
  <MeshRenderComponent Mesh="models/powerups/instant/flight.md3" Extra="models/powerups/instant/flight_ring.md3"/>
  <Pickup title="Flight" icon="icons/flight" wait="120s" sound="sound/items/flight.wav"
    return_sound="sound/items/poweruprespawn.wav"/>
  <Powerup duration="60s" flight="true"/>
</Actor>
