<Actor extends="movers/brush" classname="func_button">
  <Mover damage="0"/>
  <Travel speed="40" start_sound="sound/movers/switches/butn2.wav"/>
  <Slider wait="1s"/>
  <Button lip="4"/>
</Actor>
