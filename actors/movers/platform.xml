<Actor extends="movers/brush" classname="func_plat">
  <Mover damage="2"/>
  <Travel speed="200" start_sound="sound/movers/plats/pt1_strt.wav" stop_sound="sound/movers/plats/pt1_end.wav"/>
  <Slider wait="1s"/>
  <Platform lip="8"/>
</Actor>
