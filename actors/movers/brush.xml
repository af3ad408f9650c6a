<!-- A solid part of the map. The entity's `model` key gives it its form. -->
<Actor type="Mover" abstract="true">
  <PhysicsComponent Shape="BSP"/>
  <MeshRenderComponent/>
</Actor>
