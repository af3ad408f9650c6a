<Actor extends="movers/brush" classname="func_bobbing">
  <Mover damage="1000"/>
  <Bobbing height="32" period="4s"/>
</Actor>
