<!-- Brushes that are seen, and stop nothing. -->
<Actor type="Mover" classname="func_illusionary">
  <MeshRenderComponent/>
</Actor>
