<Actor extends="movers/brush" classname="func_door">
  <Mover damage="2"/>
  <Travel speed="400" start_sound="sound/movers/doors/dr1_strt.wav" stop_sound="sound/movers/doors/dr1_end.wav"/>
  <Slider wait="2s"/>
  <Door lip="8"/>
  <Lock/>
</Actor>
