<Actor extends="movers/brush" classname="func_door_secret">
  <Mover damage="2"/>
  <Travel speed="50" start_sound="sound/movers/doors/dr1_strt.wav" stop_sound="sound/movers/doors/dr1_end.wav"/>
  <SecretDoor/>
</Actor>
